<?php
// Recursion through methods of many classes.
interface Expression { public function accept(Visitor $visitor): mixed; }
final class Literal implements Expression {
    public function __construct(public int $value) {}
    public function accept(Visitor $visitor): mixed { return $visitor->literal($this); }
}
final class Variable implements Expression {
    public function __construct(public string $name) {}
    public function accept(Visitor $visitor): mixed { return $visitor->variable($this); }
}
final class Binary implements Expression {
    public function __construct(public string $operator, public Expression $left, public Expression $right) {}
    public function accept(Visitor $visitor): mixed { return $visitor->binary($this); }
}
abstract class Visitor {}
final class Evaluator extends Visitor {
    public array $scope = [];
    public function literal(Literal $node): int { return $node->value; }
    public function variable(Variable $node): int { return $this->scope[$node->name]; }
    public function binary(Binary $node): int {
        $left = $node->left->accept($this);
        $right = $node->right->accept($this);
        return match ($node->operator) { "+" => $left + $right, "-" => $left - $right, "*" => $left * $right % 1000 };
    }
}
final class Printer extends Visitor {
    public function literal(Literal $node): string { return (string) $node->value; }
    public function variable(Variable $node): string { return '$' . $node->name; }
    public function binary(Binary $node): string {
        return "(" . $node->left->accept($this) . " {$node->operator} " . $node->right->accept($this) . ")";
    }
}
function grow(int $depth, int $seed): Expression {
    if ($depth === 0 || $seed % 11 === 0) return $seed % 2 ? new Literal($seed % 10) : new Variable($seed % 4 ? "width" : "height");
    return new Binary(["+", "-", "*"][$seed % 3], grow($depth - 1, $seed * 7 % 1013), grow($depth - 1, $seed * 5 % 1019 + 1));
}

$tree = grow(8, 5);
$evaluator = new Evaluator();
$total = 0;
for ($n = 0; $n < 6000; $n++) {
    $evaluator->scope = ["width" => $n, "height" => $n % 9];
    $total += $tree->accept($evaluator) + ($n % 4 ? 0 : strlen($tree->accept(new Printer())));
}
echo $total, "\n";
