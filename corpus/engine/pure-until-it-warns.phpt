--TEST--
A builtin or an operator that was pure when recorded warns or throws later
--FILE--
<?php
function step($i) {
    $part = str_repeat('ab', 250 - $i) . (int) ($i < 240 ? '12' : '3.5') . $i / 4;
    return strlen($part) + ($i == 230 ? '5 apples' : '5') * 2 + (240 - $i) ** -1.5 * 0 + $i ** 2;
}
$log = [];
for ($i = 0; $i < 252; $i++) {
    try { $log[] = [step($i), floor($i / 3), $i == null]; } catch (ValueError $e) { echo $e->getTraceAsString(), "\n"; }
}
echo md5(serialize($log)), "\n";
--EXPECTF--
Warning: A non-numeric value encountered in %s on line 4

Deprecated: Power of base 0 and negative exponent is deprecated in %s on line 4
#0 %s(3): str_repeat('ab', -1)
#1 %s(8): step(251)
#2 {main}
7b31a592dadf4f40993bab545d076fa9
