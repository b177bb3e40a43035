//! Reading and writing the parts of an ONNX graph.

use rten_onnx::onnx::{AttributeProto, AttributeType, DataType, NodeProto, TensorProto};

pub fn floats(tensor: &TensorProto) -> Option<Vec<f32>> {
    let bytes = tensor.raw_data.as_ref().filter(|_| tensor.data_type == Some(DataType::FLOAT))?.borrow();
    let floats: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    (floats.len() as i64 == tensor.dims.iter().product::<i64>()).then_some(floats)
}

pub fn kind(node: &NodeProto) -> &str {
    node.op_type.as_deref().unwrap_or_default()
}

pub fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|attribute| attribute.name.as_deref() == Some(name))
}

pub fn ints<'a>(node: &'a NodeProto, name: &str) -> &'a [i64] {
    attribute(node, name).map_or(&[], |attribute| &attribute.ints)
}

pub fn named(name: &str, kind: AttributeType) -> AttributeProto {
    AttributeProto { name: Some(name.to_owned()), r#type: Some(kind), ..Default::default() }
}

pub fn list(name: &str, ints: impl Into<Vec<i64>>) -> AttributeProto {
    AttributeProto { ints: ints.into(), ..named(name, AttributeType::INTS) }
}
