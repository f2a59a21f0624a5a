--TEST--
Literals and interpolation
--FILE--
<?php
$a = ['k' => 'v', 0 => 'z', -1 => 'm', '01' => 'o', '-0' => 'n', '0x1' => 'h']; $o = (object) ['p' => 'q']; $n = 'a';
echo "$a[k] $a[0] $a[-1] $a[01] $a[-0] $a[0x1] {$a['k']} $o->p->r {$o->p} \$n \{$n} ${n} ${a['k']} \101\x41\u{41}\e\q", "\n";
var_dump(0b11, 0o17, 017, 0x1F, 1_000, 9223372036854775807, 9223372036854775808, -9223372036854775808, 0xFFFFFFFFFFFFFFFF, 0777777777777777777777777, 1e3, .5, 1., -0.0, b"x", '\\\'\n');
echo <<<A
  a $n
   b
  A . <<<'B'
$n\n
B;
?>

text <?= 1, 2 ?>
<?php # comment ?> more
--EXPECTF--
Deprecated: Using ${var} in strings is deprecated, use {$var} instead in %s on line 3

Deprecated: Using ${var} in strings is deprecated, use {$var} instead in %s on line 3
v z m o n h v q->r q $n \{a} a v AAA\q
int(3)
int(15)
int(15)
int(31)
int(1000)
int(9223372036854775807)
float(9.223372036854776E+18)
float(-9.223372036854776E+18)
float(1.8446744073709552E+19)
float(4.722366482869645E+21)
float(1000)
float(0.5)
float(1)
float(-0)
string(1) "x"
string(4) "\'\n"
a a
 b$n\n
text 12 more
