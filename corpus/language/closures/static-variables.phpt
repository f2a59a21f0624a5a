--TEST--
Each closure has its own static variables
--FILE--
<?php
$count = function () { static $n = 0; return ++$n; };
$count(); $copy = clone $count; $bound = $count->bindTo(null);
echo $count(), $copy(), $bound(), $count(), "\n";
class Host {}
echo $count->call(new Host), $count->call(new Host), $count(), "\n";
$total = 0; $add = function ($n) use (&$total) { $total += $n; };
$add->bindTo(null)(2); $add->call(new Host, 3); (clone $add)(4);
echo $total, "\n";
--EXPECT--
2223
456
9
