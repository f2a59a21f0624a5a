<?php
// An event dispatcher whose listeners are closures and methods.
final class Event {
    public bool $stopped = false;
    public function __construct(public string $name, public array $data) {}
}
final class Dispatcher {
    private array $listeners = [];
    public function listen(string $name, callable $listener): void { $this->listeners[$name][] = $listener; }
    public function dispatch(Event $event): Event {
        foreach ($this->listeners[$event->name] ?? [] as $listener) {
            $listener($event);
            if ($event->stopped) break;
        }
        return $event;
    }
}
final class Ledger {
    public array $balances = [];
    public function book(Event $event): void {
        $account = $event->data["account"];
        $this->balances[$account] = ($this->balances[$account] ?? 0) + $event->data["amount"];
    }
}

$dispatcher = new Dispatcher();
$ledger = new Ledger();
$audited = 0;
$dispatcher->listen("payment", function (Event $event): void { $event->stopped = $event->data["amount"] > 900; });
$dispatcher->listen("payment", fn(Event $event) => $ledger->book($event));
$dispatcher->listen("refund", function (Event $event): void { $event->data["amount"] *= -1; });
$dispatcher->listen("refund", [$ledger, "book"]);
$dispatcher->listen("login", function (Event $event) use (&$audited): void { $audited++; });
$names = ["payment", "payment", "login", "refund", "logout"];
for ($n = 0; $n < 900000; $n++) {
    $dispatcher->dispatch(new Event($names[$n % 5], ["account" => $n % 97, "amount" => $n * 31 % 1000]));
}
echo array_sum($ledger->balances), " $audited\n";
