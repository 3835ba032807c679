package io.belfry.model.internal;

import io.belfry.api.Notification;
import java.util.List;
import java.util.Optional;

/** A record that tests load a second time, as an updated bundle would. */
record Roaming(String name, List<Long> counts, Optional<Roaming> parent) implements Notification {}
