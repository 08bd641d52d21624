# On either side of where a root rounds up, which float64 cannot tell, and the ends of 32 and 64 bits, where it may not.
matrix:
  energies:
    small: {x: [0, 1, 2, 3, 240, 241]}
    end-of-32-bits: {x: [4294836225, 4294901760, 4294901761, 4294967295, 4294967296, 4295032833]}
    large: {x: [9000000003000000000, 9000000003000000001, 8999999999999999999, 9000000000000000000, 99, 1000000]}
    end-of-64-bits: {x: [18446744073709551615, 18446744069414584321, 18446744060824649730, 18446744060824649731, 7, 900]}
  scale_bits: [0, 3]
operands:
  x: {type: uint64, shape: [6]}
operations:
  - {type: SignalFilterBankSquareRoot, inputs: [x, $scale_bits], output: y}
test: {inputs: {x: {values: $energies.x}}}
