package io.belfry.shell.commands;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.MemberView;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;

/** Completes the members' names. */
@Service
public final class MemberCompleter extends WordCompleter {
    @Reference
    BrokerView view;

    @Override
    Stream<String> words() {
        return view.members().stream().map(MemberView::name);
    }
}
