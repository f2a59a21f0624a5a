--TEST--
Recursion can go deep through a callback
--FILE--
<?php
function depth($n) { return $n ? 1 + array_sum(array_map('depth', [$n - 1])) : 0; }
echo depth(450), "\n";
--EXPECT--
450
