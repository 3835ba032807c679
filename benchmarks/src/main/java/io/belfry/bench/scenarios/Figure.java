package io.belfry.bench.scenarios;

/** One measured value. Its unit tells it from the scenario's other figures. */
public record Figure(String scenario, String unit, double value) {}
