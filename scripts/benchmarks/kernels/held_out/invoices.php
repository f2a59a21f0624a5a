<?php
// Value objects and a chain of pricing rules behind an interface.
final class Money {
    public function __construct(public int $cents, public string $currency) {}
    public function plus(Money $other): Money {
        if ($other->currency !== $this->currency) throw new LogicException("mixed currencies");
        return new Money($this->cents + $other->cents, $this->currency);
    }
    public function times(int $count): Money { return new Money($this->cents * $count, $this->currency); }
    public function percent(int $share): Money { return new Money(intdiv($this->cents * $share, 100), $this->currency); }
}
final class Line {
    public function __construct(public string $category, public Money $price, public int $count) {}
    public function total(): Money { return $this->price->times($this->count); }
}
interface Rule { public function apply(Line $line, Money $total): Money; }
final class BulkDiscount implements Rule {
    public function apply(Line $line, Money $total): Money { return $line->count >= 5 ? $total->percent(90) : $total; }
}
final class Tax implements Rule {
    public function __construct(private array $rates) {}
    public function apply(Line $line, Money $total): Money {
        return $total->plus($total->percent($this->rates[$line->category] ?? 20));
    }
}

$rules = [new BulkDiscount(), new Tax(["food" => 5, "books" => 0, "tools" => 19])];
$categories = ["food", "books", "tools", "toys"];
$revenue = 0;
for ($invoice = 0; $invoice < 50000; $invoice++) {
    $lines = [];
    for ($n = 0; $n < 4 + $invoice % 7; $n++) {
        $lines[] = new Line($categories[($invoice + $n) % 4], new Money(199 + $n * 50, "EUR"), 1 + ($invoice * $n) % 8);
    }
    $sum = new Money(0, "EUR");
    foreach ($lines as $line) {
        $total = $line->total();
        foreach ($rules as $rule) $total = $rule->apply($line, $total);
        $sum = $sum->plus($total);
    }
    $revenue += $sum->cents;
}
echo $revenue, "\n";
