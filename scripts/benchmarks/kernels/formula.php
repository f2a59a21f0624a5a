<?php
// Calls that several classes answer: evaluates a tree of formulas.
interface Formula { public function at(int $x): int; }
class Number implements Formula {
    public function __construct(private int $value) {}
    public function at(int $x): int { return $this->value; }
}
class Unknown implements Formula {
    public function at(int $x): int { return $x; }
}
class Sum implements Formula {
    public function __construct(private Formula $left, private Formula $right) {}
    public function at(int $x): int { return ($this->left->at($x) + $this->right->at($x)) % 10007; }
}
class Product implements Formula {
    public function __construct(private Formula $left, private Formula $right) {}
    public function at(int $x): int { return $this->left->at($x) * $this->right->at($x) % 10007; }
}

function grow(int $depth, int $seed): Formula {
    if ($depth === 0) return $seed % 3 === 0 ? new Number($seed % 50) : new Unknown();
    [$left, $right] = [grow($depth - 1, $seed * 5 % 997), grow($depth - 1, $seed * 7 % 991)];
    return $seed % 2 === 0 ? new Sum($left, $right) : new Product($left, $right);
}

$formula = grow(6, 11);
$total = 0;
for ($x = 0; $x < 40000; $x++) $total += $formula->at($x);
echo $total, "\n";
