--TEST--
Closure::call() leaves the numbers of objects as they are
--FILE--
<?php
class Host {}
$make = function () { return new Host; };
$host = new Host;
$kept = $make->call($host);
var_dump($kept, $make->call($host), new Host);
--EXPECT--
object(Host)#3 (0) {
}
object(Host)#4 (0) {
}
object(Host)#5 (0) {
}
