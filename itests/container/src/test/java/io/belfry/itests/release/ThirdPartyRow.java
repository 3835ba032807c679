package io.belfry.itests.release;

import io.belfry.itests.manual.Checkout;
import java.util.List;
import java.util.regex.Pattern;

/** A row of THIRD-PARTY.md. */
record ThirdPartyRow(String library, List<String> names, String copyright, String licence, String place) {
    static List<ThirdPartyRow> all() {
        return Checkout.read("THIRD-PARTY.md")
                .lines()
                .map(line -> line.split(" *\\| *", -1))
                .filter(cells -> cells.length == 7 && cells[2].startsWith("`"))
                .map(cells -> new ThirdPartyRow(
                        cells[1], List.of(cells[2].replace("`", "").split(" ")), cells[3], cells[4], cells[5]))
                .toList();
    }

    /** Whether a name of the table stands for a jar, or for a package and those beneath it. */
    static boolean standsFor(String name, String shipped) {
        return shipped.matches(Pattern.quote(name).replace("*", "\\E.*\\Q"))
                || (name.contains(".") && shipped.startsWith(name + "."));
    }

    boolean covers(String shipped) {
        return names.stream().anyMatch(name -> standsFor(name, shipped));
    }

    String licenceFile() {
        return licence.equals("Apache-2.0") ? "LICENSE" : "licenses/" + licence + ".txt";
    }
}
