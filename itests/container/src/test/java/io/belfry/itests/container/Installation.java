package io.belfry.itests.container;

import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Installs Belfry as an operator does. It is the probe's activator, since the test's class cannot load before that. */
public final class Installation implements BundleActivator {
    @Override
    public void start(BundleContext context) throws Exception {
        ConsoleSession admin = new ConsoleSession(context, "admin", "manager", "viewer");
        admin.awaitCommands("kar", "install");
        admin.awaitCommands("feature", "install");
        admin.run("kar:install '" + System.getProperty("belfry.kar") + "'");
        admin.run("feature:install belfry-akka belfry-data");
    }

    @Override
    public void stop(BundleContext context) {}
}
