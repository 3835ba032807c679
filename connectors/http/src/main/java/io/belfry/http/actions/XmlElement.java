package io.belfry.http.actions;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** An element of a small XML document that has no DTD, and so no entity of its own. */
record XmlElement(String name, StringBuilder content, List<XmlElement> children) {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_ELEMENTS = 20_000;

    /** The JDK's parser takes time that is quadratic in these. */
    private static final int MAX_PREFIXES = 100;

    private static final Pattern PREFIX = Pattern.compile("xmlns:");

    static XmlElement parse(String document) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // The JDK's parser prints to standard error when a DTD is cut short, so it is not shown one.
        if (document.contains("<!DOCTYPE")) {
            throw malformed("A DTD is not allowed.");
        }
        if (PREFIX.matcher(document).results().skip(MAX_PREFIXES).findAny().isPresent()) {
            throw malformed("The XML may declare " + MAX_PREFIXES + " namespace prefixes at most.");
        }
        try {
            return root(factory.createXMLStreamReader(new StringReader(document)));
        } catch (XMLStreamException e) {
            throw malformed("The body is not well-formed XML: "
                    + AwsFault.quote(String.valueOf(e.getMessage()).replace('\n', ' ')));
        }
    }

    private static XmlElement root(XMLStreamReader xml) throws XMLStreamException {
        Deque<XmlElement> open = new ArrayDeque<>(List.of(named("")));
        for (int elements = 0; xml.hasNext(); ) {
            xml.next();
            if (xml.isStartElement()) {
                if (open.size() > MAX_DEPTH || ++elements > MAX_ELEMENTS) {
                    throw malformed(
                            "The XML may be " + MAX_DEPTH + " deep, with " + MAX_ELEMENTS + " elements, at most.");
                }
                XmlElement child = named(xml.getLocalName());
                open.getFirst().children().add(child);
                open.addFirst(child);
            } else if (xml.isEndElement()) {
                open.removeFirst();
            } else if (xml.isCharacters()) {
                open.getFirst().content().append(xml.getText());
            }
        }
        return open.getFirst().children().get(0);
    }

    private static XmlElement named(String name) {
        return new XmlElement(name, new StringBuilder(), new ArrayList<>());
    }

    static AwsFault malformed(String message) {
        return new AwsFault(AwsError.MALFORMED_XML, message);
    }

    /** Refuses any other content, since a misspelt filter that was passed over would let everything through. */
    XmlElement holding(String... names) {
        for (XmlElement child : children) {
            if (!List.of(names).contains(child.name)) {
                throw malformed(name + " may hold " + String.join(", ", names) + ", but holds "
                        + AwsFault.quote(child.name) + ".");
            }
        }
        if (!content.toString().isBlank()) {
            throw malformed(name + " may hold no text.");
        }
        return this;
    }

    List<XmlElement> all(String wanted) {
        return children.stream().filter(child -> child.name.equals(wanted)).toList();
    }

    Optional<XmlElement> optional(String wanted) {
        List<XmlElement> found = all(wanted);
        if (found.size() > 1) {
            throw malformed(name + " may hold only one " + wanted + ".");
        }
        return found.stream().findFirst();
    }

    XmlElement one(String wanted) {
        return optional(wanted).orElseThrow(() -> malformed(name + " lacks its " + wanted + "."));
    }

    String text() {
        if (!children.isEmpty()) {
            throw malformed(name + " may hold only text.");
        }
        return content.toString();
    }
}
