"""Host Zasvěcenec and Rozvrat, and learn from them afterwards."""
