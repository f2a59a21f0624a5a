<?php
// Getters, setters, class constants and exceptions around a table of objects.
final class OutOfStock extends RuntimeException {}
abstract class Model {
    protected array $attributes = [];
    protected array $changed = [];
    public function get(string $name): mixed { return $this->attributes[$name] ?? static::DEFAULTS[$name]; }
    public function set(string $name, mixed $value): void {
        if ($this->get($name) !== $value) $this->changed[$name] = true;
        $this->attributes[$name] = $value;
    }
    public function save(): int {
        $count = count($this->changed);
        $this->changed = [];
        return $count;
    }
}
final class Product extends Model {
    const DEFAULTS = ["stock" => 50, "state" => "listed"];
    public function take(int $count): void {
        if ($this->get("stock") < $count) throw new OutOfStock("only " . $this->get("stock"));
        $this->set("stock", $this->get("stock") - $count);
        $this->set("state", $this->get("stock") < 10 ? "scarce" : "listed");
    }
}

$products = [];
$writes = 0;
for ($n = 0; $n < 500000; $n++) {
    $product = $products["P" . $n * 7 % 300] ??= new Product();
    try {
        $product->take(1 + $n % 3);
    } catch (OutOfStock) {
        $product->set("stock", 120);
    }
    $writes += $product->save();
}
echo $writes, "\n";
