--TEST--
The order in which assignments evaluate their parts
--FILE--
<?php
function t($x) { echo $x; return $x; }
$a = []; $a[t(1)][t(2)] = t(3); [$a[t(4)], $a[t(5)]] = [t(6), t(7)]; echo "\n";
$i = 0; $a = []; $a[$i++] = $a[$i++] = $i++; $a[$i] = $i = 7; echo json_encode($a), "\n";
$a = [1, 2]; [$a, $b] = $a; var_dump($a, $b); $a = [1, 2]; [$b, $a[0]] = $a; echo json_encode($a);
$x = 1; echo $x + $x++, $x . ($x = 5), $x++ + $x++ + $x, "\n"; $s = "a"; $s .= $s .= "b"; echo $s, "\n";
$a = [[1]]; $a[0][1] = $a; $a[] = &$a[0]; echo json_encode($a), "\n";
--EXPECT--
1236745
{"1":2,"0":2,"7":7}
int(1)
int(2)
[2,2]35518
abab
[[1,[[1]]],[1,[[1]]]]
