"""What leaves Tourcast: CSV, workbooks, and the tables that every report is made of."""
