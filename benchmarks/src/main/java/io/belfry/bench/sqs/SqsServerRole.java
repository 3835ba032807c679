package io.belfry.bench.sqs;

import io.belfry.bench.harness.Command;
import io.belfry.bench.harness.Role;
import io.belfry.bench.harness.SqsSystem;
import java.util.List;

/** The server's JVM.  */
public final class SqsServerRole implements Role {
    @Override
    public List<Number> obey(Command command) throws Exception {
        SqsSystem system = command.system(SqsSystem.class);
        system.serve(command.number(1), command.path(2), command.text(3));
        return List.of();
    }
}
