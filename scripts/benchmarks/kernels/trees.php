<?php
// Objects that are made and freed: builds binary trees and counts their nodes.
class Tree {
    public ?Tree $left;
    public ?Tree $right;

    public function __construct(?Tree $left, ?Tree $right) {
        $this->left = $left;
        $this->right = $right;
    }

    public static function full(int $depth): Tree {
        if ($depth === 0) return new Tree(null, null);
        return new Tree(self::full($depth - 1), self::full($depth - 1));
    }

    public function size(): int {
        return $this->left === null ? 1 : 1 + $this->left->size() + $this->right->size();
    }
}

$nodes = 0;
for ($round = 0; $round < 250; $round++) $nodes += Tree::full(12)->size();
echo $nodes, "\n";
