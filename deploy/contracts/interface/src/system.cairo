use starknet::ContractAddress;

#[starknet::interface]
pub trait ISystem<T> {
    /// The contracts of the components that the system reads or writes.
    fn needs(self: @T) -> Span<ContractAddress>;

    /// Whether the components include all that the system needs.
    fn is_safe(self: @T, components: Span<ContractAddress>) -> bool;
}
