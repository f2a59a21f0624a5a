<?php
// Objects: methods and typed properties of particles that bounce in a box.
class Particle {
    public float $x = 0.5;
    public float $speed;
    public int $bounces = 0;

    public function __construct(float $speed) {
        $this->speed = $speed;
    }

    public function is_outside(): bool {
        return $this->x < 0.0 || $this->x > 1.0;
    }

    public function advance(float $time): void {
        $this->x += $this->speed * $time;
        if ($this->is_outside()) {
            $this->speed = -$this->speed;
            $this->bounces++;
        }
    }
}

function simulate(int $count, int $steps): int {
    $particles = [];
    for ($i = 1; $i <= $count; $i++) $particles[] = new Particle($i / 7);
    for ($step = 0; $step < $steps; $step++) {
        foreach ($particles as $particle) $particle->advance(0.01);
    }
    $bounces = 0;
    foreach ($particles as $particle) $bounces += $particle->bounces;
    return $bounces;
}
echo simulate(100, 45000), "\n";
