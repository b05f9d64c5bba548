"""Where hits come from, and who answers their AND queries."""
