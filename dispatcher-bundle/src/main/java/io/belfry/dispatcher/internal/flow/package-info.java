/** Room and order in queues: credit, priorities and overflow, alike for local and remote subscriptions. */
@Export
@Version("0.1.0")
@NullMarked
package io.belfry.dispatcher.internal.flow;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
