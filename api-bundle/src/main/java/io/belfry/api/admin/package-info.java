/** Read-only views for operators' tools. Start at {@link io.belfry.api.admin.BrokerView}. */
@Export
@Version("1.1.0")
@NullMarked
package io.belfry.api.admin;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
