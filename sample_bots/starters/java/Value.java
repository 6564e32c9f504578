import java.util.ArrayList;
import java.util.List;
import org.msgpack.value.ValueFactory;

/** A piece of a message, as in view.get("hand").get(0).text(). */
record Value(org.msgpack.value.Value raw) {
    /** A field that is not there is nil, and so is every field of nil. */
    Value get(String name) {
        if (isNil()) return this;
        var fields = raw.asMapValue().map();
        return new Value(fields.getOrDefault(ValueFactory.newString(name), ValueFactory.newNil()));
    }

    Value get(int index) {
        return new Value(raw.asArrayValue().get(index));
    }

    /** Nil has no items. */
    List<Value> items() {
        List<Value> items = new ArrayList<>();
        if (isNil()) return items;
        for (var item : raw.asArrayValue()) items.add(new Value(item));
        return items;
    }

    String text() {
        return raw.asStringValue().asString();
    }

    int number() {
        return raw.asIntegerValue().asInt();
    }

    /** A number with its fraction, which only a parameter can have. */
    double real() {
        return raw.asNumberValue().toDouble();
    }

    boolean truth() {
        return raw.asBooleanValue().getBoolean();
    }

    boolean isNil() {
        return raw.isNilValue();
    }

    @Override
    public String toString() {
        return raw.toJson();
    }
}
