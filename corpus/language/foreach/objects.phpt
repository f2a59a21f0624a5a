--TEST--
Loops over objects that change
--FILE--
<?php
class Bag extends stdClass { public $a = 1; protected $b = 2; private $c = 3; public $d = 4;
  function all() { foreach ($this as $k => $v) echo "$k=$v "; echo "\n"; } }
$bag = new Bag; $bag->e = 5; $bag->all();
foreach ($bag as $k => $v) { echo "$k=$v "; unset($bag->d); if ($k == 'a') $bag->f = 6; } echo "\n";
$bag->d = 7; foreach ($bag as $k => &$v) $v *= 2; unset($v); $bag->all();
$plain = (object) [1, 'x' => 2]; foreach ($plain as $k => $v) var_dump($k);
foreach ($plain as &$v) { echo $v; $plain = (object) ['y' => 8, 'z' => 9]; if ($v > 7) break; } echo "\n";
--EXPECT--
a=1 b=2 c=3 d=4 e=5 
a=1 e=5 f=6 
a=2 b=2 c=3 d=14 e=10 f=12 
string(1) "0"
string(1) "x"
18
