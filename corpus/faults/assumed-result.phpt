--TEST--
A search that succeeds until long after it was traced
--DESCRIPTION--
known-failure: fault assumed-result
--FILE--
<?php
$missed = 0;
for ($i = 0; $i < 200; $i++) {
    if (strpos('a needle', ['needle', 'thread'][intdiv($i, 150)]) === false) $missed++;
}
var_dump($missed);
--EXPECT--
int(50)
