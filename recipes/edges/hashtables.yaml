# Both directions, with unsorted keys that share a prefix or their low 32 bits, and misses. Of equal keys the first
# counts, and a second import changes nothing.
id: [$op, entries]
matrix:
  op:
    HashtableFind: {again: $type.keys, last: {type: HashtableFind, inputs: [table, wanted, $type.default], output: y}}
    HashtableImport: {again: wanted, last: {type: HashtableFind, inputs: [table, keys, $type.default], output: y}}
    HashtableSize: {again: wanted, last: {type: HashtableSize, inputs: [table], output: y}}
  type:
    string:
      options: {key_dtype: string, value_dtype: int64}
      keys: [[salt, sal, ""], [salts, salt, Oil]]
      values: [[1, -2, 3], [5000000000, 5, 6]]
      wanted: [[sal, oil, salts], ["", salt, s]]
      default: [-7]
    int64:
      options: {key_dtype: int64, value_dtype: string}
      keys: [[7, 4294967303, -1], [0, 7, 300]]
      values: [[salt, oil, rice], [egg, leek, ""]]
      wanted: [[4294967303, 44, 7], [-1, 4294967296, 300]]
      default: [none]
operands:
  keys: {type: $type.options.key_dtype, shape: [2, 3]}
  wanted: {type: $type.options.key_dtype, shape: [2, 3]}
operations:
  - {type: Hashtable, output: table, options: $type.options}
  - {type: HashtableImport, inputs: [table, keys, $type.values]}
  - {type: HashtableImport, inputs: [table, $op.again, $type.values]}
  - $op.last
test:
  inputs: {keys: {values: $type.keys}, wanted: {values: $type.wanted}}
