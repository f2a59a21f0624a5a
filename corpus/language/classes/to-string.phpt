--TEST--
__toString
--FILE--
<?php
class Word { function __construct(private $v) {} function __toString() { echo "<"; return $this->v; } }
$w = new Word("w"); echo $w, "$w$w", $w . $w, strlen($w), $w == "w", "\n"; $s = "a"; $s .= $w; $s[0] = $w; $o = new stdClass; $o->$w = 1; var_dump($s, $o, $w instanceof Stringable);
foreach ([fn() => [$w => 1], fn() => $w + 1, fn() => (string) new Word([]), fn() => (string) new Word(1), fn() => (int) $w, fn() => "a" . new stdClass, fn() => $o->$w(), fn() => new $w] as $f) try { var_dump($f()); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
<w<<ww<<ww<1<1
<<<string(2) "ww"
object(stdClass)#2 (1) {
  ["w"]=>
  int(1)
}
bool(true)
Cannot access offset of type Word on array
Unsupported operand types: Word + int
<Word::__toString(): Return value must be of type string, array returned
<string(1) "1"

Warning: Object of class Word could not be converted to int in %s on line 4
int(1)
Object of class stdClass could not be converted to string
Method name must be a string
Too few arguments to function Word::__construct(), 0 passed in %s on line 4 and exactly 1 expected
