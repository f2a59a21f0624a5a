<?php
// Immutable objects that live for one expression.
final class Vector {
    public function __construct(public float $x, public float $y, public float $z) {}
    public static function zero(): self { return new self(0.0, 0.0, 0.0); }
    public function add(self $other): self { return new self($this->x + $other->x, $this->y + $other->y, $this->z + $other->z); }
    public function scale(float $by): static { return new static($this->x * $by, $this->y * $by, $this->z * $by); }
    public function withX(float $x): self {
        $copy = clone $this;
        $copy->x = $x;
        return $copy;
    }
    public function dot(self $other): float { return $this->x * $other->x + $this->y * $other->y + $this->z * $other->z; }
}

$position = Vector::zero();
$velocity = new Vector(1.0, 0.5, 0.25);
for ($step = 0; $step < 1000000; $step++) {
    $position = $position->add($velocity->scale(0.001));
    if ($position->dot($position) > 100) $position = $position->withX(0.0)->scale(0.5);
}
printf("%.5f\n", $position->x);
