package io.belfry.itests.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.osgi.framework.AllServiceListener;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceEvent;

/**
 * Has Pax Web's whiteboard meet its server in the middle of a bundle's start. Each call into the server changes a property of
 * {@code HttpServiceRuntime} on the caller's thread, which is where this holds a thread up.
 */
final class PausedWhiteboard implements AllServiceListener {
    private final Thread starter = Thread.currentThread();
    private final CountDownLatch paused = new CountDownLatch(1);
    private final CountDownLatch resumed = new CountDownLatch(1);
    private final CountDownLatch wentOn = new CountDownLatch(1);
    private volatile Thread meeting;

    static void restartWith(BundleContext context, String symbolicName) throws Exception {
        Bundle whiteboard = bundle(context, "org.ops4j.pax.web.pax-web-extender-whiteboard");
        Bundle routes = bundle(context, symbolicName);
        routes.stop();
        whiteboard.stop();
        var pause = new PausedWhiteboard();
        context.addServiceListener(pause, "(objectClass=org.osgi.service.http.runtime.HttpServiceRuntime)");
        try {
            whiteboard.start();
            await(pause.paused);
            routes.start();
        } finally {
            pause.resumed.countDown();
            context.removeServiceListener(pause);
        }
    }

    @Override
    public void serviceChanged(ServiceEvent event) {
        Thread caller = Thread.currentThread();
        try {
            if (meeting == null && caller.getName().startsWith("HttpService->Whiteboard")) {
                meeting = caller;
                paused.countDown();
                await(resumed);
                wentOn.countDown();
            } else if (caller.equals(starter) && meeting != null && resumed.getCount() > 0) {
                resumed.countDown();
                await(wentOn);
                Eventually.holds(() -> assertThat(Stream.of(meeting.getStackTrace()))
                        .as("it waits for the whiteboard's lock, or has finished")
                        .anyMatch(frame -> frame.getMethodName().matches("installWhiteboardApplications|getTask")));
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static void await(CountDownLatch latch) throws InterruptedException {
        assertThat(latch.await(1, TimeUnit.MINUTES)).isTrue();
    }

    private static Bundle bundle(BundleContext context, String symbolicName) {
        return Stream.of(context.getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .findAny()
                .orElseThrow();
    }
}
