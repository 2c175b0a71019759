"""The caregiver's page and the printed report."""
