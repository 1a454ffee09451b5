"""The numerical engine of mixed models: arrays in, arrays out.

The notation throughout: y = Xb + Zu + e, with Var(y) = σ²V and V = I + ZΓZ′. Γ repeats a grouping's Σ for each of its
levels. A = Z′Z, M = Z′V⁻¹Z, and T = (Γ⁻¹ + A)⁻¹ is the covariance of u given y and b.
"""
