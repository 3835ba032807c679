package io.belfry.itests.odl;

import org.apache.karaf.shell.api.action.Action;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.jspecify.annotations.Nullable;

/** Drives the application. */
@Service
@Command(
        scope = "odl",
        name = "app",
        description = "listen KIND, publish KIND FROM COUNT, await KIND COUNT, heard or reset.")
public final class AppCommand implements Action {
    @Reference
    private Application application;

    @Argument(index = 0, required = true)
    private String verb = "";

    @Argument(index = 1, description = "packet, port or change")
    private String kind = "";

    @Argument(index = 2)
    private int from;

    @Argument(index = 3)
    private int count;

    @Override
    public @Nullable Object execute() throws InterruptedException {
        switch (verb) {
            case "listen" -> application.listen(kind);
            case "publish" -> {
                for (int number = from; number < from + count; number++) {
                    application.publish(kind, number);
                }
            }
            case "heard" -> application.heard().forEach(System.out::println);
            case "await" -> {
                while (application.heard().size() < from) {
                    Thread.sleep(10);
                }
            }
            case "reset" -> application.reset();
            default -> throw new IllegalArgumentException("There is no verb " + verb + ".");
        }
        return null;
    }
}
