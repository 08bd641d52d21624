"""The RNN, SVDF and LSTM ops, and the LSTM's cells: one for each kind of arithmetic."""
