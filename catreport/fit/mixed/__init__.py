"""Mixed models behind the seam. `multilevel` does their arithmetic."""
