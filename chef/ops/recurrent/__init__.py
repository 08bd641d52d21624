"""What the RNN, SVDF and LSTM ops share, and the LSTM's cells: one for each kind of arithmetic."""
