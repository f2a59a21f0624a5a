--TEST--
switch, break, continue and goto
--FILE--
<?php
foreach ([0, "1", "a", null, 1.0, [], "1e0"] as $v) { switch ($v) { default: echo "d"; case "a": echo "a"; break; case 1: echo "1"; continue 2; case false: echo "f"; } echo "."; }
for ($i = 0; $i < 3; $i++) { switch ($i) { case 1: continue; } while (1) { do { if ($i) break 2; continue 3; } while (0); } echo $i; }
$n = 0; again: if (++$n < 3) goto again; foreach ([1, 2] as $a) { foreach ([3] as $b) { goto out; } } out: echo $n, $a;
if (0) { inside: echo "in"; } else { goto inside; } while ($n--): echo $n; endwhile;
{ echo hoisted(); function hoisted() { return "h"; } } if (1) { function later() { return "l"; } } echo later(); return; echo "never";
--EXPECTF--
Warning: "continue" targeting switch is equivalent to "break". Did you mean to use "continue 2"? in %s on line 3
f.1a.f.1f.11231in210hl
