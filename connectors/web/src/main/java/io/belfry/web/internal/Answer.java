package io.belfry.web.internal;

import java.util.Map;

/** A whole reply. Whoever holds it closes its body. */
public record Answer(int status, Map<String, String> headers, Spool body) {}
