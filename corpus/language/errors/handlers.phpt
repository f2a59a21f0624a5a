--TEST--
Error handlers
--FILE--
<?php
set_error_handler(function ($level, $message, $file, $line) { echo "outer $level $message $line ", error_reporting(), "\n"; echo $inner; });
echo $a; echo @$b;
$old = set_error_handler(function () { echo "declined\n"; return false; }, E_NOTICE | E_USER_WARNING);
echo $c; trigger_error("mine", E_USER_WARNING); restore_error_handler(); echo $d;
set_error_handler(function () { echo "once\n"; set_error_handler(function () { echo "replaced\n"; }); echo $e; }); echo $f; echo $g;
set_error_handler(function () { echo "self-removing\n"; restore_error_handler(); }); echo $h; echo $i;
set_error_handler(function () { var_dump(set_error_handler(null)); }); echo $j; echo $k;
set_error_handler(function ($l, $m) { throw new ErrorException($m); });
try { $x = 1 + $y; } catch (ErrorException $e) { echo $e->getMessage(), $e->getTrace()[0]["line"], isset($x) ? "set" : "unset", "\n"; }
--EXPECTF--
outer 2 Undefined variable $a 3 30719

Warning: Undefined variable $inner in %s on line 2
outer 2 Undefined variable $b 3 4437

Warning: Undefined variable $c in %s on line 5
declined

Warning: mine in %s on line 5
outer 2 Undefined variable $d 5 30719

Warning: Undefined variable $inner in %s on line 2
once
replaced
replaced
self-removing
replaced
NULL
NULL
Undefined variable $y10unset
