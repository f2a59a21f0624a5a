<?php
// Validates forms against a table of rules, and collects messages.
final class Validator {
    private const MESSAGES = ["required" => "is missing", "least" => "is too small", "longest" => "is too long",
                              "email" => "is no address", "among" => "is not on offer"];
    public function __construct(private array $rules) {}

    public function errors(array $form): array {
        $errors = [];
        foreach ($this->rules as $field => $rules) {
            foreach ($rules as $rule => $argument) {
                if (self::holds($rule, $argument, $form[$field] ?? null)) continue;
                $errors[$field] = ucfirst($field) . " " . self::MESSAGES[$rule];
                break;
            }
        }
        return $errors;
    }
    private static function holds(string $rule, mixed $argument, mixed $value): bool {
        return match ($rule) {
            "required" => $value !== null && $value !== "",
            "least" => is_int($value) && $value >= $argument,
            "longest" => strlen($value) <= $argument,
            "email" => str_contains($value, "@") && !str_ends_with($value, "."),
            "among" => in_array($value, $argument, true),
        };
    }
}

$validator = new Validator([
    "name" => ["required" => true, "longest" => 12],
    "email" => ["required" => true, "email" => true],
    "age" => ["required" => true, "least" => 18],
    "plan" => ["among" => ["free", "team", "business"]],
]);
$plans = ["free", "team", "business", "gold"];
$length = 0;
for ($n = 0; $n < 200000; $n++) {
    $form = ["name" => $n % 11 ? "user$n" : "", "email" => $n % 7 ? "u$n@example.test" : "nobody", "age" => $n % 70, "plan" => $plans[$n % 4]];
    foreach ($validator->errors($form) as $message) $length += strlen($message);
}
echo $length, "\n";
