--TEST--
A copy that is taken during a loop by reference
--DESCRIPTION--
On PHP 8.2 one of these loops never ends.
skip: php 8.0..8.2
--FILE--
<?php
$a = [1, 2]; foreach ($a as &$b) { $c[] = $a; } echo serialize([$a, $c]), "\n"; var_dump($c);
$a = [1, 2, 3]; $c = []; foreach ($a as $k => &$b) { if ($k == 0) $a[2] = 5; $c[] = $a; $b *= 2; } echo serialize([$a, $c]), "\n";
$a = [1, 2, 3]; $c = []; foreach ($a as $k => &$b) { $c[] = $a; $a[2] = 7; $b *= 2; } echo serialize([$a, $c]), "\n";
$a = [1, 2, 3]; $c = []; foreach ($a as $k => &$b) { $c[] = $a; $a[2] = 7; $c[] = $a; $b *= 2; } echo serialize([$a, $c]), "\n";
function literal() { $a = [1, 2]; foreach ($a as &$b) { $b++; if ($b == 2) $a = [5, 6]; } return $a; } echo serialize([literal(), literal()]);
--EXPECT--
a:2:{i:0;a:2:{i:0;i:1;i:1;i:2;}i:1;a:2:{i:0;a:2:{i:0;i:1;i:1;R:4;}i:1;a:2:{i:0;i:1;i:1;R:4;}}}
array(2) {
  [0]=>
  array(2) {
    [0]=>
    int(1)
    [1]=>
    &int(2)
  }
  [1]=>
  array(2) {
    [0]=>
    int(1)
    [1]=>
    &int(2)
  }
}
a:2:{i:0;a:3:{i:0;i:2;i:1;i:4;i:2;i:10;}i:1;a:3:{i:0;a:3:{i:0;i:2;i:1;i:4;i:2;R:5;}i:1;a:3:{i:0;i:2;i:1;i:4;i:2;R:5;}i:2;a:3:{i:0;i:2;i:1;i:4;i:2;R:5;}}}
a:2:{i:0;a:3:{i:0;i:2;i:1;i:4;i:2;i:14;}i:1;a:3:{i:0;a:3:{i:0;R:3;i:1;i:2;i:2;i:3;}i:1;a:3:{i:0;R:3;i:1;R:4;i:2;i:7;}i:2;a:3:{i:0;R:3;i:1;R:4;i:2;R:5;}}}
a:2:{i:0;a:3:{i:0;i:2;i:1;i:4;i:2;i:14;}i:1;a:6:{i:0;a:3:{i:0;R:3;i:1;i:2;i:2;i:3;}i:1;a:3:{i:0;R:3;i:1;R:4;i:2;i:7;}i:2;a:3:{i:0;R:3;i:1;R:4;i:2;i:7;}i:3;a:3:{i:0;R:3;i:1;R:4;i:2;R:5;}i:4;a:3:{i:0;R:3;i:1;R:4;i:2;R:5;}i:5;a:3:{i:0;R:3;i:1;R:4;i:2;R:5;}}}
a:2:{i:0;a:2:{i:0;i:6;i:1;i:7;}i:1;a:2:{i:0;i:6;i:1;i:7;}}
