--TEST--
Floats that are spilled long after they were computed
--DESCRIPTION--
known-failure: fault spill-slot-reuse, php 8.2
--FILE--
<?php // offtrace: hot_loop=2 registers=3
$offset = -1;
$nest = function ($n) use ($offset) {
    return $offset + ($n - (0 - $n - (0.0 - $n)));
};
for ($i = 0; $i < 3; $i++) {
    $result = $nest([0][0]);
    $stored[0] = 0;
}
var_dump($result);
--EXPECT--
float(-1)
