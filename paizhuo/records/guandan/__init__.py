"""GuanDan in KSCB."""
