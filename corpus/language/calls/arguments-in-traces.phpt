--TEST--
A trace shows only some conversions, and no frame for a simple sprintf()
--FILE--
<?php
function t($f) { try { $f(); } catch (Error $e) { echo json_encode($e->getTrace()[0]['args']), "\n"; } }
t(fn() => str_repeat(12, '-1'));
t(fn() => strpos(12, 3, '9'));
t(fn() => stripos(12, 3, '9'));
t(fn() => range(1, '5', '0'));
t(fn() => intdiv(true, '0'));
t(fn() => sprintf('%d %s', 1, new stdClass()));
t(fn() => sprintf('%d %5s', 1, new stdClass()));
--EXPECT--
["12","-1"]
[12,3,"9"]
["12","3","9"]
[1,"5",0]
[true,"0"]
[]
["%d %5s",1,{}]
