package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.InstanceLocator;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventFormatException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs an application's selector, so that its exceptions and wrong answers affect only its own group. */
final class CustomSelection {
    private CustomSelection() {}

    static void run(
            Group group,
            GroupInstance owner,
            LocalInstance.OwnSelector own,
            BrokerEvent event,
            GroupInstance[] open,
            Choice choice) {
        List<InstanceLocator> offered = List.<InstanceLocator>of(open);
        Set<InstanceLocator> named;
        try {
            List<InstanceLocator> answer = own.selector().select(own.reader().read(event), offered);
            named = new LinkedHashSet<>(requireNonNull(answer, "the selector returned null"));
        } catch (ChangeRouter.Declined e) {
            // The replica has moved past this change. Any instance will decline it too, so that it is sent again.
            choice.take(group, open[0], false);
            return;
        } catch (EventFormatException e) {
            String cause = "the selector of group " + group.key().name() + " cannot take it: " + e.withoutContent();
            choice.fail(group, owner, cause, null);
            return;
        } catch (Throwable e) {
            choice.fail(group, owner, "the selector of group " + group.key().name() + " threw " + e, e);
            return;
        }
        List<GroupInstance> chosen = Stream.of(open).filter(named::contains).toList();
        if (chosen.size() < named.size()) {
            String cause = "the selector of group " + group.key().name() + " named an instance that it was not given";
            choice.fail(group, owner, cause, null);
            return;
        }
        chosen.forEach(instance -> choice.take(group, instance, false));
    }
}
