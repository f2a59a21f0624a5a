--TEST--
Comparing objects
--FILE--
<?php
class P { public $a = 1; public $b = 2; } class Q extends P {} class S { function __toString() { return "s"; } }
$one = new P; $two = new P; $two->b = 3; $less = new P; unset($less->a);
$d1 = (object) ['a' => 1, 'b' => 2]; $d2 = (object) ['b' => 2, 'a' => 1];
foreach ([[$one, new P], [$one, $two], [$one, new Q], [$one, $less], [$less, $one], [$d1, $d2], [new S, "s"], [$one, "s"], [$one, 1], [1.5, $one], [$one, null], [$one, []], [true, $one]] as [$l, $r]) {
  echo json_encode([$l == $r, $l < $r, $l > $r, $l <=> $r]), "\n";
}
--EXPECTF--
[true,false,false,0]
[false,true,false,-1]
[false,false,false,1]
[false,false,false,1]
[false,false,false,1]
[true,false,false,0]
[true,false,false,0]
[false,false,true,1]

Notice: Object of class P could not be converted to int in %s on line 6

Notice: Object of class P could not be converted to int in %s on line 6

Notice: Object of class P could not be converted to int in %s on line 6

Notice: Object of class P could not be converted to int in %s on line 6
[true,false,false,0]

Notice: Object of class P could not be converted to float in %s on line 6

Notice: Object of class P could not be converted to float in %s on line 6

Notice: Object of class P could not be converted to float in %s on line 6

Notice: Object of class P could not be converted to float in %s on line 6
[false,false,true,1]
[false,false,true,1]
[false,false,true,1]
[true,false,false,0]
