package io.belfry.monitor.internal;

import io.belfry.api.admin.Trouble;

/** A trouble that the diagnosis found. */
record Finding(Trouble.Kind kind, String subject, String member, String cause, String advice) implements Trouble {}
