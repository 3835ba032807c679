package io.belfry.bench.scenarios;

import java.time.Duration;
import java.util.List;

/** A system that is warm, and idles until it is measured. */
@FunctionalInterface
public interface Run {
    /** Measures for about so long. The first figure is the main one. */
    List<Figure> sample(Duration length);
}
